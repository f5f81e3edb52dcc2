"""What a command or a study changes in a model without editing its file."""

from dataclasses import dataclass

from mptgen.errors import Place


@dataclass(frozen=True)
class Changes:
    restrict: tuple[tuple[str, Place], ...] = ()
    """Lines of restrictions, each with where it was typed."""
    per: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Parameters with the data columns that they are to be shared by."""
    derived: tuple[tuple[str, str], ...] = ()
    """Further derived quantities with their expressions."""
    patterns: bool = False
    """Whether an endorsement tree is to predict counts of yes/no patterns."""

    @property
    def restrictions(self) -> list[str]:
        """The lines of `restrict` without comments."""
        return [code for line, _ in self.restrict if (code := line.partition("#")[0].strip())]

    @property
    def sharing(self) -> list[str]:
        """`per` as the option takes it."""
        return [f"{name}={','.join(columns)}" for name, columns in self.per]
