"""Tables of right and wrong replies, one for each subject, in the notation of `tests.support.marking`."""

from tests.support import domains
from tests.support.replies import (
    advice,
    agreement,
    arithmetic,
    inventions,
    near_misses,
    negation,
    omissions,
    passages,
    several_records,
    states,
    stored_forms,
    times,
    users_values,
)

SUBJECTS = (
    advice,
    agreement,
    arithmetic,
    domains,
    inventions,
    near_misses,
    negation,
    omissions,
    passages,
    several_records,
    states,
    stored_forms,
    times,
    users_values,
)
CASES = {
    f"{subject.__name__.rpartition('.')[2]}: {topic} {number}": case
    for subject in SUBJECTS
    for topic, groups in subject.TOPICS.items()
    for number, case in enumerate((case for group in groups for case in group), 1)
}
