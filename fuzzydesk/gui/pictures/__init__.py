"""Pictures for the preview, and thumbnails for the lists."""
