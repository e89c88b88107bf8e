"""What has changed on disk? Scans, watches, and keeps the index current. No Qt."""
