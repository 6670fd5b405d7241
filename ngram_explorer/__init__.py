"""What the pages share: settings, caches, figures, the live panel and the launcher."""
