"""The rules that decide one row, before a judge and after it. They do no I/O."""

from factbound.scoring.deciding.non_answers import Declining
from factbound.scoring.deciding.rules import Question, Rules
from factbound.scoring.deciding.weighing import Bar

__all__ = ["Bar", "Declining", "Question", "Rules"]
