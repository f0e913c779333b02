"""Every classifier that can be fitted, saved and served, by name. `training.systems` fits them."""

from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

from extraction.classifiers import Classifier


class Model(Classifier, Protocol):
    def save(self, path: Path) -> None:
        """Write one safetensors file."""


class Entry(NamedTuple):
    caption: str
    # Named and not imported, so that a web process can list the classifiers without torch.
    location: str


CLASSIFIERS = {
    "transformer": Entry("Layout transformer", "transformer:LayoutTransformer"),
    "logistic": Entry("Logistic regression (CloudScan)", "logistic:Logistic"),
    "lstm": Entry("LSTM (CloudScan)", "lstm:WordTagger"),
    "feedforward": Entry("Feedforward network (CloudScan)", "lstm:WordTagger"),
    "decision-tree": Entry("Decision tree (Szegedi et al.)", "forest:Forest"),
    "random-forest": Entry("Random forest (Szegedi et al.)", "forest:Forest"),
    "xgboost": Entry("XGBoost (Szegedi et al.)", "boosted:BoostedTrees"),
}


def load(name: str, path: Path) -> Model:
    model: Model = resolve_name(f"{__package__}.{CLASSIFIERS[name].location}").load(path)
    return model
