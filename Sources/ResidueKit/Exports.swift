// Re-exported so that a client of the library needs only `import ResidueKit`.
@_exported import ResidueDetection
@_exported import ResidueModel
