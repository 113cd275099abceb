import ResidueEssentials
import ResiduePlatform

/// The functions of libimobiledevice, and of the libplist and libusbmuxd that it brings.
///
/// They are loaded only when a device is asked for, so nothing else needs them installed. All are the same in
/// versions 1.3 and 1.4. A ``Status`` of 0 is success.
final class MobileDevice: Sendable {
  typealias Status = Int32
  typealias Handle = OpaquePointer?
  typealias Text = UnsafePointer<CChar>?
  typealias Out = UnsafeMutablePointer
  typealias TextList = Out<Out<CChar>?>
  typealias Release = @convention(c) (Handle) -> Status
  /// Connects to a service, given the device and lockdown's description of the service.
  typealias Connect = @convention(c) (Handle, Handle, Out<Handle>) -> Status
  typealias Greet = @convention(c) (Handle, Out<Handle>, Text) -> Status
  typealias Describe = @convention(c) (Handle, Text, Out<TextList?>) -> Status

  private static let loaded: Result<MobileDevice, DeviceError> = Result { () throws(DeviceError) in
    let chosen = ProcessInfo.processInfo.environment["RESIDUE_LIBIMOBILEDEVICE"]
    guard let library = DynamicLibrary(firstOf: chosen.map { [$0] } ?? usualNames) else { throw .noLibrary }
    return try MobileDevice(library)
  }

  #if os(macOS)
    // The loader does not look where Homebrew and MacPorts install.
    private static let usualNames: [String] = ["/opt/homebrew", "/usr/local", "/opt/local"].map {
      "\($0)/lib/libimobiledevice-1.0.6.dylib"
    }
  #else
    private static let usualNames: [String] = ["libimobiledevice-1.0.so.6"]
  #endif

  static var shared: MobileDevice { get throws(DeviceError) { try loaded.get() } }

  let listDevices: @convention(c) (Out<UnsafeMutableRawPointer?>) -> Int32
  let freeDeviceList: @convention(c) (Out<UnsafeMutableRawPointer?>) -> Status
  let readPairRecord: @convention(c) (Text, Out<Out<CChar>?>, Out<UInt32>) -> Int32
  let openDevice: @convention(c) (Out<Handle>, Text) -> Status
  let freeDevice: Release

  let greet: Greet
  let greetWithSession: Greet
  let freeLockdown: Release
  let getValue: @convention(c) (Handle, _ domain: Text, _ key: Text, Out<Handle>) -> Status
  let startService: @convention(c) (Handle, Text, Out<Handle>) -> Status
  let freeServiceDescription: Release

  let connectToService: Connect
  let freeService: Release
  let send: @convention(c) (Handle, UnsafeRawPointer?, UInt32, Out<UInt32>) -> Status
  let receive:
    @convention(c) (Handle, UnsafeMutableRawPointer?, UInt32, Out<UInt32>, _ milliseconds: UInt32) -> Status

  let connectToInstaller: Connect
  let freeInstaller: Release
  let browseApps: @convention(c) (Handle, _ options: Handle, Out<Handle>) -> Status

  let connectToHouseArrest: Connect
  let freeHouseArrest: Release
  let askHouseArrest: @convention(c) (Handle, _ command: Text, _ app: Text) -> Status
  let houseArrestsAnswer: @convention(c) (Handle, Out<Handle>) -> Status
  let filesOfHouseArrest: @convention(c) (Handle, Out<Handle>) -> Status

  let freeFiles: Release
  let listFolder: Describe
  let describeFile: Describe
  let freeTextList: @convention(c) (TextList) -> Status
  let openFile: @convention(c) (Handle, Text, _ mode: UInt32, Out<UInt64>) -> Status
  let readFile: @convention(c) (Handle, UInt64, UnsafeMutableRawPointer?, UInt32, Out<UInt32>) -> Status
  let closeFile: @convention(c) (Handle, UInt64) -> Status

  // libplist 2.3 gave the first two a status, which earlier versions do not return.
  let plistFromBinary: @convention(c) (UnsafeRawPointer?, UInt32, Out<Handle>) -> Void
  let plistToBinary: @convention(c) (Handle, Out<Out<CChar>?>, Out<UInt32>) -> Void
  let freePlist: @convention(c) (Handle) -> Void

  private init(_ library: DynamicLibrary) throws(DeviceError) {
    func bind<Function>(_ name: String) throws(DeviceError) -> Function {
      guard let function: Function = library.function(name) else {
        throw DeviceError("this libimobiledevice has no \(name); install version 1.3 or 1.4")
      }
      return function
    }
    listDevices = try bind("usbmuxd_get_device_list")
    freeDeviceList = try bind("usbmuxd_device_list_free")
    readPairRecord = try bind("usbmuxd_read_pair_record")
    openDevice = try bind("idevice_new")
    freeDevice = try bind("idevice_free")
    greet = try bind("lockdownd_client_new")
    greetWithSession = try bind("lockdownd_client_new_with_handshake")
    freeLockdown = try bind("lockdownd_client_free")
    getValue = try bind("lockdownd_get_value")
    startService = try bind("lockdownd_start_service")
    freeServiceDescription = try bind("lockdownd_service_descriptor_free")
    connectToService = try bind("service_client_new")
    freeService = try bind("service_client_free")
    send = try bind("service_send")
    receive = try bind("service_receive_with_timeout")
    connectToInstaller = try bind("instproxy_client_new")
    freeInstaller = try bind("instproxy_client_free")
    browseApps = try bind("instproxy_browse")
    connectToHouseArrest = try bind("house_arrest_client_new")
    freeHouseArrest = try bind("house_arrest_client_free")
    askHouseArrest = try bind("house_arrest_send_command")
    houseArrestsAnswer = try bind("house_arrest_get_result")
    filesOfHouseArrest = try bind("afc_client_new_from_house_arrest_client")
    freeFiles = try bind("afc_client_free")
    listFolder = try bind("afc_read_directory")
    describeFile = try bind("afc_get_file_info")
    freeTextList = try bind("afc_dictionary_free")
    openFile = try bind("afc_file_open")
    readFile = try bind("afc_file_read")
    closeFile = try bind("afc_file_close")
    plistFromBinary = try bind("plist_from_bin")
    plistToBinary = try bind("plist_to_bin")
    freePlist = try bind("plist_free")
  }
}
