from mptgen.cli import options
from mptgen.cli.show import show


def command(
    out: options.Out = None, table_format: options.TableFormat = "csv", json: options.Json = False
) -> None:
    """Show the shipped models and studies."""
    from mptgen.api.list import list as list_shipped

    show(list_shipped(), json, out, table_format)
