"""The preference models, by name."""

from frontrace.errors import InputError
from frontrace.preferences.belief.belief_model import BeliefModel
from frontrace.preferences.model import ModelMaker
from frontrace.preferences.recency import PublishedModel, RegionsModel

MODELS: dict[str, ModelMaker] = {
    "belief": BeliefModel,
    "regions": RegionsModel,
    "published": PublishedModel,
}
DEFAULT_MODEL = "belief"


def find_model(name: str) -> ModelMaker:
    if name not in MODELS:
        raise InputError(f"There is no preference model {name!r}. Use {', '.join(MODELS)}.")
    return MODELS[name]
