extension SDK {
  static let diagnostics: [SDK] = [
    SDK(
      "Crashlytics", paths: ["com.crashlytics"],
      hosts: ["crashlytics.com", "crashlyticsreports-pa.googleapis.com"],
      queue: Queue(isHex: true),
      remedy:
        "Do not pass the value to log(_:), setCustomValue(_:forKey:) or setUserID(_:), or leave it in the "
        + "userInfo of an error given to record(error:). These go to disk even if the app never crashes."),
    SDK(
      "Sentry", paths: ["io.sentry/", "SentryCrash/"], hosts: ["sentry.io"], queue: Queue("category"),
      remedy: "Remove the value in options.beforeBreadcrumb and options.beforeSend; if it is in a URL, set "
        + "enableNetworkBreadcrumbs = false. Keep it out of the scope's user, tags and context, which are stored separately."
    ),
    SDK(
      "Datadog", paths: ["com.datadoghq"],
      hosts: ["datadoghq.com", "browser-intake-datadoghq.com", "browser-intake-datadoghq.eu"],
      queue: Queue("type", "action.target.name"),
      remedy: "Strip the value in Logs.Configuration.eventMapper or in one of RUM's mappers, or set "
        + "Datadog.Configuration.encryption. Events are stored even while consent is pending."),
    SDK(
      "Bugsnag", paths: ["com.bugsnag.", "bugsnag-shared-"], hosts: ["bugsnag.com"], queue: Queue("type"),
      remedy:
        "Keep the value out of metadata, strip it from breadcrumbs with addOnBreadcrumb(block:), and set "
        + "persistUser = false."),
    SDK(
      "KSCrash", paths: ["KSCrash/", "KSCrashReports/"],
      remedy:
        "Keep the value out of userInfo, and leave enableMemoryIntrospection and addConsoleLogToReport off."),
    SDK(
      "Pulse", paths: ["com.github.kean.logger/"],
      remedy:
        "Leave the logger out of release builds, or name the value in NetworkLogger.Configuration's sensitiveHeaders, "
        + "sensitiveQueryItems or sensitiveDataFields."),
    SDK(
      "netfox", paths: ["tmp/NFX/"],
      remedy:
        "The library stores whole requests and responses, so call NFX.sharedInstance().start() only in debug builds. "
        + "ignoreURL(_:) skips an endpoint."),
  ]
}
