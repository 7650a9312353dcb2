"""What each sheet says, as records that no format owns."""
