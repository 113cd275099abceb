import ResidueModel

extension RuleException {
  private static let cookieRules: [RuleID] = [.sessionCookie, .signInCookie, .possibleCookie]
  /// With these attributes, any random cookie needs review.
  private static let lasting: String = "Max-Age=2592000; Secure"

  /// Words in the domains of advertisers and of those who measure audiences.
  private static let advertisers: Tag = """
    adservice adserver googleadservices smartadserver adsystem adsrvr adnxs adform adroll adition admixer
    adkernel adsafeprotected doubleclick googlesyndication criteo pubmatic rubiconproject openx taboola
    outbrain casalemedia demdex everesttech omtrdc bidswitch bidr quantserve scorecardresearch rlcdn tapad agkn
    mathtag bluekai krxdn krxd crwdcntrl exelator eyeota sharethrough teads lijit sovrn contextweb yieldmo gumgum
    sonobi spotxchange stickyadstv tremorhub fwmrm innovid flashtalking sitescout zemanta mgid revcontent liadm
    imrworldwide moatads doubleverify applovin inmobi mopub vungle smaato stackadapt creativecdn mookie semasio
    weborama yieldlab addthis sharethis recaptcha hcaptcha
    """

  /// These also name a company's directory, or the site where its customers manage their campaigns.
  private static let perhapsAdvertisers: Condition =
    .host(hasWord: "ad ads advertising") || .cookieHost(hasWord: "ad ads advertising")

  /// Cookies that analytics and advertising scripts set, also on the site's own domain.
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

  /// `AWSALBAuthNonce` and `AWSELBAuthSessionCookie` belong to a sign-in, so Amazon's names are given in full.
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

  /// Words that give a cookie another purpose. They do not lower one whose name also says sign-in, as `login_consent` does.
  private static let otherPurposes: Tag = """
    ~consent gdpr ccpa ~csrf ~xsrf antiforgery ~analytics tracking tracker visitor anon anonymous guest ab abtest
    experiment experiments locale affinity sticky stickiness lb waf bot
    """

  private static let signIn: Tag = "login signin auth member account remember"

  /// Random cookies that sign nobody in.
  static let ofCookies: [RuleException] = [
    RuleException(
      "An advertiser or a check for robots set this cookie", rules: cookieRules,
      when: .name(has: captchas + "clearance") || .host(hasWord: advertisers)
        || .cookieHost(hasWord: advertisers), becomes: .installationID,
      example: Example("Cookie ← sid=\(random)", host: "ads.doubleclick.net"),
      butNot: Example("Cookie ← sid=\(random)", host: "example.org")),
    RuleException(
      "Its host may be an advertiser's", rules: [.sessionCookie], when: perhapsAdvertisers,
      becomes: .possibleCookie,
      example: Example("Cookie ← sid=\(random)", host: "ad.example.org"),
      butNot: Example("Cookie ← sid=\(random)", host: "adam.example.org")),
    RuleException(
      "Its host is named for advertising", rules: [.signInCookie, .possibleCookie], when: perhapsAdvertisers,
      becomes: .installationID,
      example: Example("Set-Cookie ← zq=\(random); \(lasting)", host: "ads.example.org"),
      butNot: Example("Set-Cookie ← zq=\(random); \(lasting)", host: "example.org")),
    cookie(
      "Analytics or advertising sets a cookie of this name", named: trackers, as: "_ttp",
      becomes: .installationID),
    cookie(
      "A cookie of this name records the user's consent", named: consent, as: "usprivacy",
      becomes: .falseAlarm),
    cookie(
      "A load balancer sets a cookie of this name", named: loadBalancers, as: "AWSALB", becomes: .falseAlarm),
    cookie(
      "A check for robots or fraud sets a cookie of this name", named: botProtection, as: "_px3",
      becomes: .falseAlarm),
    RuleException(
      "Its name gives the cookie another purpose than a sign-in", rules: [.possibleCookie, .signInCookie],
      when: .name(has: otherPurposes) && !.name(has: signIn), becomes: .falseAlarm,
      example: "Set-Cookie ← shop_visitor=\(random); \(lasting)",
      butNot: "Set-Cookie ← guest_member=\(random); \(lasting)"),
  ]

  private static func cookie(
    _ reason: String, named names: String, as example: String, becomes outcome: RuleID
  ) -> RuleException {
    RuleException(
      reason, rules: cookieRules, when: .name(matches: names), becomes: outcome,
      example: "Set-Cookie ← \(example)=\(random); \(lasting)",
      butNot: "Set-Cookie ← my\(example)=\(random); \(lasting)")
  }
}
