"""Which facts a claim is about. It is settled before any outcome is."""

from factbound.guard.exact.binding.binder import Binder
from factbound.guard.exact.binding.model import UNBOUND, Binding
from factbound.guard.exact.binding.subjects import Subjects

__all__ = ["UNBOUND", "Binder", "Binding", "Subjects"]
