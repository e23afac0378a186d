from marked_class import desk, marking_folder

__all__ = ["desk", "marking_folder"]
