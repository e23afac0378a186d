"""What people read: feedback, the class report and the status."""
