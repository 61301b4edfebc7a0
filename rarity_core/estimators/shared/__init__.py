"""The parts that estimators of several families use. Nothing here imports a family."""
