// `import ResidueKit` is all that a caller needs.
@_exported import ResidueDetection
@_exported import ResidueModel
