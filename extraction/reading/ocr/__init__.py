"""Words from pixels. Importing this package loads OpenCV and ONNX Runtime, so do it late."""
