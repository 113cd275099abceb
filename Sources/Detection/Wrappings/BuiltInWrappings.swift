/// Where several apply to one value they are tried in this order, until one accounts for all of it.
let builtInWrappings: [any Wrapping] = [
  // Signatures
  Gzip(),
  AppleCompression(),
  OtherCompression(),
  Zlib(),
  Zip(),
  Tar(),
  ClosedArchive(),
  PDF(),
  EmbeddedFile(),
  BinaryJSON(),
  // Whole texts
  Packed(dialect: .messagePack),
  Packed(dialect: .cbor),
  OtherTextEncoding(),
  Table(),
  JSON(),
  Plist(),
  XML(),
  MultipartBody(),
  Form(),
  // Guesses, from the cheapest up
  UTF16Text(),
  GRPCFrames(),
  RawDeflate(),
  ProtobufMessage(),
  ProtobufStream(),
  PaddedText(),
  FramedJSON(),
  Brotli(),
  // Parts of running text
  ListedBytes(),
  EncodedRuns(),
  ShortBase64(),
  EscapedLines(),
  JSONInText(),
  XMLInText(),
  // Trees
  ArchivedObjects(),
  ByteList(),
  NamedRows(),
]
