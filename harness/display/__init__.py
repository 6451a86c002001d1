"""What reports, audits and commands all print, kept here so that they print it alike."""
