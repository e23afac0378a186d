"""What instructors run. A submission travels collect → repair → run → judge → record → report."""
