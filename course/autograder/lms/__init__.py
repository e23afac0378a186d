"""What learning management systems hand out and take back: downloads, class lists and sheets."""
