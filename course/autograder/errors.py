class UserError(Exception):
    """Something the user can put right. The command line shows it without a traceback."""


class NeedsPerson(Exception):
    """A submission that cannot be given a fair mark automatically. The text is the cause."""


class GraderFault(Exception):
    """The grader itself failed. This never costs a student points."""
