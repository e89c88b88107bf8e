"""What each desktop offers in its own way, and Qt does not: keys, focus and other programs."""

APP_ID = "app.fuzzydesk.fuzzydesk"
