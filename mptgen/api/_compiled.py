"""A model's generated code: found if it is current, else compiled and cached."""

from pathlib import Path

from mptgen.api._changes import ModelReference
from mptgen.runtime import cache
from mptgen.runtime.changes import Changes
from mptgen.runtime.model import CompiledModel, load_source
from mptgen.runtime.sources import locate_model


def compiled_model(reference: ModelReference, changes: Changes | None = None) -> CompiledModel:
    spec, changes = locate_model(reference), changes or Changes()
    if model := cache.find(spec, changes):
        return model
    source = compile_source(spec, changes)
    cache.store(spec, changes, source)
    return load_source(source)


def compile_source(spec: Path, changes: Changes) -> str:
    # Imported here because loading sympy takes longer than most fits.
    from mptgen.codegen.module import render_module
    from mptgen.symbolic.derive import derive_model

    return render_module(derive_model(spec, changes))
