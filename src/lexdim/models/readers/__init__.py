"""The networks that judge each word in its sentence."""
