"""Learning from examples, as collections and streams both offer it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from likethis.api.lessons import Given, Ids, gather
from likethis.api.model import Model
from likethis.core.examples import Lesson
from likethis.methods import Method, make_method
from likethis.readers.options import ReadOptions
from likethis.run.learning import Learned


class Teachable(ABC):
    options: ReadOptions  # Files of examples are read as the documents were.

    def learn(
        self,
        like: Given = (),
        unlike: Given = (),
        *,
        complete: Ids = (),
        method: str = "default",
        settings: Mapping[str, object] | None = None,
    ) -> Model:
        """Learn one aspect from a list of examples, or several from a dictionary of lists.

        `unlike` are counter-examples. In the documents whose ids are in `complete`, whatever is
        not an example is known not to be the aspect.
        """
        chosen = make_method(method, settings)
        return self.learn_lessons(gather(like, unlike, complete, self.options), chosen)

    def learn_lessons(self, lessons: Mapping[str, Lesson], method: Method) -> Model:
        files = [file for lesson in lessons.values() for file in lesson.files]
        return Model(self._fit(lessons, method), files)

    @abstractmethod
    def _fit(self, lessons: Mapping[str, Lesson], method: Method) -> Learned: ...
