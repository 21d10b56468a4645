"""What Upconv's nodes share: spinning, image intake, publishing and diagnostics."""
