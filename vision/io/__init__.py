"""Opening photos into upright sRGB pixels."""
