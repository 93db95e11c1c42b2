"""The annotator: a teacher learns from treebanks and labels text for a small student."""
