import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "docs" / "model.schema.json").read_text()
MODELS = sorted([*ROOT.glob("trees/*.yaml"), *ROOT.glob("mptgen/spec/starters/*.yaml")])


def test_the_published_schema_is_fresh(cli):
    assert cli("schema").out == TEXT, "Run: mptgen schema > docs/model.schema.json"
    Draft202012Validator.check_schema(cli("schema", "--json").json)


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_shipped_models_meet_it(path):
    Draft202012Validator(json.loads(TEXT)).validate(YAML(typ="safe").load(path))


@pytest.mark.parametrize(
    "document", [{"titel": "x"}, {"parameters": {"a": {"range": [0]}}}, {"guessing": {}}]
)
def test_it_catches_mistakes(document):
    assert not Draft202012Validator(json.loads(TEXT)).is_valid(document)
