"""The JSON Schema of model files."""

import json

from mptgen.output.result import Result
from mptgen.spec.schema import ModelFile


def schema() -> Result:
    """The schema with which an editor completes and checks a model's YAML file."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    document = dialect | ModelFile.model_json_schema()
    return Result(document, lambda: [json.dumps(document, indent=2)])
