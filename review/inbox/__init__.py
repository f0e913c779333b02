"""The list of documents, with uploads and actions on many at once."""
