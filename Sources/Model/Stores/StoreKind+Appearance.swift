/// Files that are read for what they show. A comparison of two reports has to know them.
extension StoreKind {
  package static let picture: StoreKind = .init(
    id: "picture", title: "Pictures",
    advice: StoreAdvice(
      place: "a picture or video",
      fix: "Keep photos of documents and codes in memory, or delete them once they are sent: pickers and "
        + "cameras leave copies in tmp. Switch off the image loader's disk cache for them."))

  package static let document: StoreKind = .init(
    id: "document", title: "Documents",
    advice: StoreAdvice(
      place: "a document",
      fix:
        "Show a downloaded document from memory (PDFDocument(data:)). If it must be a file, as for Quick Look "
        + "or sharing, write it to tmp with .completeFileProtection and delete it when the view closes."))
}
