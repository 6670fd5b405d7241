"""Files that the app writes for people to keep: the lab report and the worksheet."""
