"""What cross-validation needs of a contestant."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar, NamedTuple

from csp_vs.experiments.validation.folds import Fold
from csp_vs.runtime.bits import Bools, Ints


class Predictions(NamedTuple):
    #: For each test row, an index into the classes.
    labels: Ints
    #: Only a version space knows which of its answers are certain.
    certain: Bools | None = None
    #: The size of a model, and what that counts.
    model_size: tuple[int, str] | None = None


class Learner(ABC):
    #: Whether it has the sizes of a version space, and answers that are certain.
    is_space: ClassVar[bool] = False

    @abstractmethod
    def predict(self, fold: Fold) -> Predictions:
        """Learn from the training rows, and give every test row a class."""

    def sizes(self, fold: Fold) -> Mapping[str, Callable[[], int]]:
        """By name, the sizes that take work of their own."""
        return {}

    def arrivals(self, fold: Fold) -> Iterator[int]:
        """Each training row once, in the order in which it is to be learned."""
        return iter(range(len(fold.training)))
