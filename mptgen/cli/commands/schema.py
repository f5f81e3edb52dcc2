from mptgen.cli import options
from mptgen.cli.show import show


def command(json: options.Json = False) -> None:
    """Print the JSON Schema of model files, for editors."""
    from mptgen.api.schema import schema

    show(schema(), json)
