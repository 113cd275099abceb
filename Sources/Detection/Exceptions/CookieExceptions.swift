import ResidueModel

extension RuleException {
  private static let cookieRules: [RuleID] = [.sessionCookie, .signInCookie, .possibleCookie]
  /// Cookie attributes for the examples below. They make a random cookie match `token.possible-cookie`, so
  /// that each exception has a match to apply to.
  private static let longLived: String = "Max-Age=2592000; Secure"

  /// Words in the domains of advertising, audience measurement and captcha services.
  private static let advertisers: Tag = """
    adservice adserver googleadservices smartadserver adsystem adsrvr adnxs adform adroll adition admixer
    adkernel adsafeprotected doubleclick googlesyndication criteo pubmatic rubiconproject openx taboola
    outbrain casalemedia demdex everesttech omtrdc bidswitch bidr quantserve scorecardresearch rlcdn tapad agkn
    mathtag bluekai krxdn krxd crwdcntrl exelator eyeota sharethrough teads lijit sovrn contextweb yieldmo gumgum
    sonobi spotxchange stickyadstv tremorhub fwmrm innovid flashtalking sitescout zemanta mgid revcontent liadm
    imrworldwide moatads doubleverify applovin inmobi mopub vungle smaato stackadapt creativecdn mookie semasio
    weborama yieldlab addthis sharethis recaptcha hcaptcha
    """

  /// Holds for hosts such as `ad.example.org`. This is a weak hint: `ad` can also mean Active Directory, and
  /// an `ads` site may have real sign-in cookies for its customers.
  private static let perhapsAdvertisers: Condition =
    .host(hasWord: "ad ads advertising") || .cookieHost(hasWord: "ad ads advertising")

  /// The names of cookies that analytics and advertising scripts set, including on a site's own domain.
  private static let trackers: String = """
    _ga _ga_* _gid _gat* _gac_* _gcl_* __utm* __gads __gpi __eoi FPID FPLC FPAU FPGSID NID __Secure-ENID AEC 1P_JAR
    IDE DSID VISITOR_INFO1_LIVE VISITOR_PRIVACY_METADATA __Secure-ROLLOUT_TOKEN __Secure-YEC _fbp _fbc fr datr sb mid
    ig_did _ttp ttwid _tt_enable_cookie _uetsid _uetvid MUID MUIDB _clck _clsk MC1 MSFPC ai_user ai_session bcookie
    bscookie lidc li_sugr UserMatchHistory AnalyticsSyncHistory personalization_id guest_id* muc_ads _pin_unauth
    _pinterest_ct_ua _scid* _rdt_uuid cto_* _cc_id panoramaId* _pubcid* _sharedid* __qca uuid2 _hj* ajs_anonymous_id
    ajs_user_id mp_*_mixpanel amp_* amplitude_id* ph_*_posthog _pk_id* _pk_ses* _sp_id* _sp_ses* _hp2_* _vwo*
    _vis_opt* optimizelyEndUserId __hstc __hssc hubspotutk _mkto_trk s_vi s_fid s_ecid AMCV_* kndctr_* mbox demdex
    utag_main _ym_* yandexuid Hm_lvt_* BAIDUID _dd_s dtCookie rxVisitor _shopify_y _shopify_s ab.storage.* afUserId
    _branch_* rl_anonymous_id fs_uid intercom-id-* intercom-device-id-*
    """

  private static let consent: String = """
    OptanonConsent OptanonAlertBoxClosed eupubconsent* euconsent* CookieConsent* cookieyes* cookielawinfo*
    didomi_token addtl_consent consentUUID usprivacy CONSENT SOCS _iub_cs* cmplz_* borlabs-cookie axeptio_*
    osano_consentmanager* li_gc
    """

  /// The names of load balancers' cookies. Amazon's are listed in full, because `AWSALB*` and `AWSELB*` would
  /// also match the sign-in cookies `AWSALBAuthNonce` and `AWSELBAuthSessionCookie`.
  private static let loadBalancers: String = """
    AWSALB AWSALBCORS AWSALBTG AWSALBTGCORS AWSALBAPP-* AWSELB AWSELBCORS GCLB GCILB ARRAffinity*
    ApplicationGatewayAffinity* ASLBSA* BIGipServer* __cflb SERVERID ROUTEID INGRESSCOOKIE X-Mapping-*
    heroku-session-affinity akaalb_* akacd_*
    """

  private static let botProtection: String = """
    __cf_bm cf_clearance _cfuvid __cfduid __cfruid __cfwaitingroom* _abck ak_bmsc bm_* sbsd* datadome _px* pxcts
    incap_ses_* visid_incap_* nlbi_* reese84 ___utmvc aws-waf-token TS01* KP_UIDz* __ddg* __stripe_mid __stripe_sid
    forterToken thx_guid
    """

  /// Words that show that a cookie is not for signing in. They are ignored if the name also has a sign-in
  /// word, as `login_consent` does.
  private static let otherPurposes: Tag = """
    ~consent gdpr ccpa ~csrf ~xsrf antiforgery ~analytics tracking tracker visitor anon anonymous guest ab abtest
    experiment experiments locale affinity sticky stickiness lb waf bot
    """

  private static let signIn: Tag = "login signin auth member account remember"

  /// Exceptions for random cookies that do not sign anyone in.
  static let ofCookies: [RuleException] = [
    RuleException(
      "An advertiser or a bot protection service set this cookie", rules: cookieRules,
      when: .name(has: captchas + "clearance") || .host(hasWord: advertisers)
        || .cookieHost(hasWord: advertisers), becomes: .installationID,
      example: Example("Cookie ← sid=\(random)", host: "ads.doubleclick.net"),
      butNot: Example("Cookie ← sid=\(random)", host: "example.org")),
    RuleException(
      "The cookie's host may belong to an advertiser", rules: [.sessionCookie], when: perhapsAdvertisers,
      becomes: .possibleCookie,
      example: Example("Cookie ← sid=\(random)", host: "ad.example.org"),
      butNot: Example("Cookie ← sid=\(random)", host: "adam.example.org")),
    RuleException(
      "The cookie's host name suggests advertising", rules: [.signInCookie, .possibleCookie],
      when: perhapsAdvertisers,
      becomes: .installationID,
      example: Example("Set-Cookie ← zq=\(random); \(longLived)", host: "ads.example.org"),
      butNot: Example("Set-Cookie ← zq=\(random); \(longLived)", host: "example.org")),
    cookie(
      "The cookie's name is one that analytics or advertising services use", named: trackers, as: "_ttp",
      becomes: .installationID),
    cookie(
      "The cookie's name is one that consent tools use", named: consent, as: "usprivacy",
      becomes: .falseAlarm),
    cookie(
      "The cookie's name is one that load balancers use", named: loadBalancers, as: "AWSALB",
      becomes: .falseAlarm),
    cookie(
      "The cookie's name is one that bot or fraud protection services use", named: botProtection, as: "_px3",
      becomes: .falseAlarm),
    RuleException(
      "The cookie's name shows a purpose other than signing in", rules: [.possibleCookie, .signInCookie],
      when: .name(has: otherPurposes) && !.name(has: signIn), becomes: .falseAlarm,
      example: "Set-Cookie ← shop_visitor=\(random); \(longLived)",
      butNot: "Set-Cookie ← guest_member=\(random); \(longLived)"),
  ]

  private static func cookie(
    _ reason: String, named names: String, as example: String, becomes outcome: RuleID
  ) -> RuleException {
    RuleException(
      reason, rules: cookieRules, when: .name(matches: names), becomes: outcome,
      example: "Set-Cookie ← \(example)=\(random); \(longLived)",
      butNot: "Set-Cookie ← my\(example)=\(random); \(longLived)")
  }
}
