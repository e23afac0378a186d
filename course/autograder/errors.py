from collections.abc import Callable, Iterable


class UserError(Exception):
    """Something the user can put right. The command line shows it without a traceback."""


class NeedsPerson(Exception):
    """A submission that cannot be given a fair mark automatically. The text is the cause."""


class GraderFault(Exception):
    """The grader itself failed. This never costs a student points."""


def for_each(assignment_ids: Iterable[str], action: Callable[[str], object]) -> None:
    """One assignment's fault does not hold up the others. All faults are raised at the end."""
    faults = []
    for assignment_id in assignment_ids:
        try:
            action(assignment_id)
        except (UserError, GraderFault) as fault:
            faults.append(str(fault))
    if faults:
        raise UserError("\n".join(dict.fromkeys(faults)))
