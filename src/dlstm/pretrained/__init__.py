"""Fetching other people's encoders, and running them in ONNX Runtime or torch."""
