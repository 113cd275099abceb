extension SDK {
  static let analytics: [SDK] = [
    SDK(
      "Firebase Analytics",
      paths: ["Google/Measurement/", "com.google.gmp.measurement", "APMAnalyticsSuiteName"],
      hosts: ["app-measurement.com", "app-analytics-services.com", "app-analytics-services-att.com"],
      queue: Queue(),
      remedy: "Leave the value out of event parameters and user properties, and use an opaque user id. Call "
        + "Analytics.resetAnalyticsData() on logout."),
    SDK(
      "GoogleDataTransport", paths: ["google-sdks-events/"],
      hosts: ["firebaselogging.googleapis.com", "firebaselogging-pa.googleapis.com"],
      queue: Queue("GDTCOREventMappingIDKey"),
      remedy:
        "This is the upload queue of Google's other SDKs. Keep the value out of the data that you pass to those SDKs, as with "
        + "Crashlytics' log(_:)."),
    SDK(
      "Facebook SDK", paths: ["com-facebook-sdk-"], hosts: ["graph.facebook.com"],
      keys: ["com.facebook.appevents.", "com.facebook.sdk"],
      queue: Queue("_eventName"),
      remedy:
        "Keep the value out of event parameters and of AppEvents.shared.setUserData(_:forType:), which stores "
        + "its hash. Call AppEvents.shared.clearUserData() on logout."),
    SDK(
      "Mixpanel", paths: ["_MPDB.sqlite", "Mixpanel.plist", "Library/mixpanel-"], hosts: ["mixpanel.com"],
      queue: Queue("event"),
      remedy: "Leave the value out of events and super properties, and call reset() on logout. "
        + "MixpanelOptions.excludeProperties drops a key from events."),
    SDK(
      "Amplitude", paths: ["/amplitude/", "com.amplitude."], hosts: ["amplitude.com"],
      queue: Queue("event_type"),
      remedy: "Leave the value out of event and user properties, or strip it in an EnrichmentPlugin given to "
        + "add(plugin:). Call reset() on logout."),
    SDK(
      "Segment", paths: ["-segment-events", "com.segment."],
      hosts: ["segment.io", "cdn-settings.segment.com"],
      queue: Queue("type", "event", "name"),
      remedy: "Strip the value with analytics.add(enrichment:), or keep the queue off the disk with "
        + "storageMode(.memory(_:)). Keep it out of traits too, which go to preferences."),
    SDK(
      "PostHog", paths: ["/posthog."], hosts: ["i.posthog.com"], queue: Queue("event"),
      remedy:
        "Strip the value in PostHogConfig.setBeforeSend(_:), and hide it from replays with postHogMask(). "
        + "Registered properties stay until unregister(_:) or reset()."),
    SDK(
      "RudderStack", paths: ["rl_persistence", "rsDefaultsPersistence"],
      hosts: ["rudderstack.com", "rudderlabs.com"],
      keys: ["rl_traits", "rl_auth_token", "rl_external_id"], queue: Queue("type", "event"),
      remedy: "Keep the value out of traits and events, and call reset(_:) on logout. "
        + "RSConfigBuilder.withDBEncryption(_:) encrypts the queue."),
    SDK(
      "Snowplow", paths: ["snowplowEvents"], queue: Queue(),
      remedy:
        "Keep the value out of events and their entities, or give EmitterConfiguration.eventStore(_:) a store "
        + "that stays in memory."),
    SDK(
      "App Center", paths: ["com.microsoft.appcenter/"], hosts: ["in.appcenter.ms"], queue: Queue("name"),
      remedy:
        "Keep the value out of the properties of Analytics.trackEvent(_:withProperties:), which wait on disk "
        + "until they are sent."),
    SDK(
      "Adjust", paths: ["/Adjust/", "AdjustIo"], hosts: ["adjust.com", "adjust.io"], queue: Queue(),
      remedy:
        "Keep the value out of callback and partner parameters, whether they are global or set on an event."),
    SDK(
      "AppsFlyer", paths: ["appsflyer", "AppsFlyer"], hosts: ["appsflyer.com", "appsflyersdk.com"],
      keys: ["AppsFlyer"],
      remedy: "Set customerUserID to an opaque id, and keep the value out of event values and deep links."),
    SDK(
      "Branch", paths: ["io.branch"], hosts: ["branch.io"],
      remedy:
        "Give setIdentity(_:) an opaque id, and call logout(). Keep tokens and personal data out of link data."
    ),
    SDK(
      "Google Mobile Ads", paths: ["GoogleMobileAds/", "__gads__"],
      hosts: ["g.doubleclick.net", "googlesyndication.com"],
      remedy: "Keep the value out of an ad request's keywords, contentURL and customTargeting."),
    SDK(
      "AppLovin", paths: ["com.applovin."], hosts: ["applovin.com"], keys: ["com.applovin."],
      remedy:
        "Set the settings' userIdentifier to an opaque id, and keep the value out of an ad's custom data."),
  ]
}
