"""What students import: data, checks, figures and explorers. It holds no solutions."""
