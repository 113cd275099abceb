import ResidueModel

extension Rule {
  /// Returns `count` characters of filler for an example key. Examples are built at run time so that secret
  /// scanners do not flag this file.
  private static func fake(_ count: Int, _ alphabet: String = "FAKE0fake1") -> String {
    String(String(repeating: alphabet, count: count / alphabet.count + 1).prefix(count))
  }

  private static func hex(_ count: Int) -> String { fake(count, "fa4e01") }
  private static func upper(_ count: Int) -> String { fake(count, "FAKE27") }

  /// Makes the rule for a provider's key that has a fixed prefix.
  ///
  /// - Parameters:
  ///   - prefixes: The literal prefixes that a key can start with, separated by spaces.
  ///   - rest: The pattern for the rest of the key.
  ///   - examplePrefix: The prefix of an example key.
  ///   - exampleBody: The rest of the example key.
  private static func key(
    _ id: String, _ title: String, _ severity: Severity, _ prefixes: String, _ rest: String,
    _ examplePrefix: String,
    _ exampleBody: String, advice: Advice? = nil, trigger: ValuePattern.Trigger? = nil
  ) -> Rule {
    let words = prefixes.utf8.split(separator: 0x20).map { String(Substring($0)) }
    let prefix = words.map { #"\Q\#($0)\E"# }.joined(separator: "|")
    // A long base64url token can contain any short prefix by chance. The lookarounds reject a match that has
    // many more token characters before or after it.
    let pattern = ValuePattern(
      trigger: trigger ?? .words(words),
      #"(?<![A-Za-z0-9]|[\w-]{24})(?:\#(prefix))\#(rest)(?![A-Za-z0-9]|[\w-]{12})"#,
      isValid: { $0.find("EXAMPLE") == nil && $0.find("xxxxxx") == nil && $0.find("XXXXXX") == nil })
    return Rule(
      RuleID("key.\(id)"), title, severity, is: .serviceKey,
      advice ?? (severity >= .medium ? .serverKey : .clientKey),
      .pattern(pattern),
      matches: ["key \(examplePrefix)\(exampleBody) used"],
      ignores: [
        "key \(examplePrefix)\(exampleBody.prefix(3)) used",
        "\(fake(30))_\(examplePrefix)\(exampleBody)_\(fake(30))",
      ])
  }

  // swift-format-ignore
  static let providerKeys: [Rule] = [
    key("aws", "AWS access key", .high, "AKIA", "[A-Z2-7]{16}", "AKIA", upper(16)),
    key("aws-temporary", "Temporary AWS access key", .medium, "ASIA", "[A-Z2-7]{16}", "ASIA", upper(16), advice: .token),
    key("aws-appsync", "AWS AppSync API key", .low, "da2-", "[a-z0-9]{26}", "da2-", hex(26)),
    key("aws-bedrock", "Amazon Bedrock API key", .critical, "ABSK", "(?<![+/]ABSK)[A-Za-z0-9+/]{100,300}+={0,2}(?![+/])", "ABSK", fake(128)),
    key("aws-bedrock-temporary", "Temporary Amazon Bedrock API key", .medium, "bedrock-api-key-", "[A-Za-z0-9+/]{40,}+={0,2}", "bedrock-api-key-", fake(200), advice: .token),
    key("azure-storage", "Azure storage account key", .critical, "AccountKey=", "[A-Za-z0-9+/]{86}==", "AccountKey=", fake(86) + "=="),
    key("azure-shared-access", "Azure shared access key", .high, "SharedAccessKey=", "[A-Za-z0-9+/]{43}=", "SharedAccessKey=", fake(43) + "="),
    key("alibaba", "Alibaba Cloud access key", .high, "LTAI", "(?:[A-Za-z0-9]{20}|[A-Za-z0-9]{12})", "LTAI", fake(20)),
    key("tencent", "Tencent Cloud secret id", .high, "AKID", "[A-Za-z0-9]{32}", "AKID", fake(32)),
    key("digitalocean", "DigitalOcean token", .critical, "doo_v1_ dop_v1_ dor_v1_", "[a-f0-9]{64}", "dop_v1_", hex(64)),
    key("google-api", "Google API key", .info, "AIza", #"[\w-]{35}"#, "AIza", fake(35)),
    key("google-access", "Google access token", .medium, "ya29.", #"[\w.-]{40,}"#, "ya29.", fake(60), advice: .token),
    key("google-refresh", "Google refresh token", .high, "1//0", #"[\w-]{60,}"#, "1//0", fake(90), advice: .token),
    key("google-client-secret", "Google OAuth client secret", .medium, "GOCSPX-", #"[\w-]{28}"#, "GOCSPX-", fake(28)),
    key("firebase-refresh", "Firebase refresh token", .high, "AMf-vB", #"[\w-]{100,}"#, "AMf-vB", fake(120), advice: .token),
    Rule(
      "key.firebase-server", "Firebase messaging server key", .high, is: .serviceKey, .serverKey,
      .pattern(ValuePattern(trigger: ":APA91b", #"(?<![\w-])AAAA[\w-]{7}:APA91b[\w-]{100,}"#)),
      matches: ["AAAA\(fake(7)):APA91b\(fake(134))"], ignores: ["\(fake(22)):APA91b\(fake(134))"]),
    key("facebook-access", "Facebook access token", .medium, "EAA", "[A-Z](?=[A-Za-z0-9]*Z[A-D])(?![A-Za-z0-9]*AAAA)(?<![+/_-]EAA.)[A-Za-z0-9]{90,}(?![+/=_-])", "EAAB", fake(100) + "ZD", advice: .token),
    key("twitter-bearer", "X (Twitter) bearer token", .high, "AAAAAAAAAAAAAAAAAAAAA", "[B-Z](?=[A-Za-z0-9%]*%3D)[A-Za-z0-9%]{70,110}", String(repeating: "A", count: 21), fake(40) + "%3D" + fake(50), trigger: "%3D"),
    key("stripe-secret", "Stripe secret key", .critical, "sk_live_ rk_live_", "[A-Za-z0-9]{20,247}", "sk_live_", fake(24)),
    key("stripe-test", "Stripe test secret key", .medium, "sk_test_ rk_test_", "[A-Za-z0-9]{20,247}", "sk_test_", fake(24)),
    key("stripe-publishable", "Stripe publishable key", .info, "pk_live_ pk_test_", "[A-Za-z0-9]{20,247}", "pk_live_", fake(24)),
    key("stripe-webhook", "Stripe webhook secret", .high, "whsec_", "[A-Za-z0-9+/]{32,}", "whsec_", fake(32)),
    key("square", "Square secret", .critical, "sq0atp- sq0csp-", #"[\w-]{22,43}"#, "sq0atp-", fake(22)),
    // The pattern excludes text that starts `EAAAA[A-P]`. That is the base64 of any binary data whose first
    // four bytes are the little-endian length 16.
    key("square-access", "Square access token", .critical, "EAAA", #"(?<![+/]EAAA)(?!A[A-P])[\w-]{60}(?![\w+/=-])"#, "EAAA", "l" + fake(59)),
    key("braintree", "Braintree access token", .critical, "access_token$production$", #"[a-z0-9]{16}\$[a-f0-9]{32}"#, "access_token$production$", hex(16) + "$" + hex(32)),
    key("razorpay", "Razorpay key id", .info, "rzp_live_ rzp_test_", "[A-Za-z0-9]{14}", "rzp_live_", fake(14)),
    key("flutterwave", "Flutterwave secret key", .critical, "FLWSECK-", "[a-f0-9]{32}", "FLWSECK-", hex(32)),
    key("plaid", "Plaid access token", .high, "access-production- access-development-", "[a-f0-9-]{36}", "access-production-", hex(36)),
    key("shopify", "Shopify token", .high, "shpat_ shpca_ shppa_ shpss_", "[a-fA-F0-9]{32}", "shpat_", hex(32)),
    key("revenuecat", "RevenueCat public key", .info, "appl_", "[A-Za-z0-9]{27}", "appl_", fake(27)),
    key("branch", "Branch key", .info, "key_live_", "[A-Za-z0-9]{32}", "key_live_", fake(32)),
    key("branch-secret", "Branch secret", .high, "secret_live_", "[A-Za-z0-9]{32}", "secret_live_", fake(32)),
    key("anthropic", "Anthropic API key", .critical, "sk-ant-", #"[a-z]+\d\d-[\w-]{80,}"#, "sk-ant-", "api03-" + fake(95)),
    key("openrouter", "OpenRouter API key", .critical, "sk-or-v1-", "[a-f0-9]{64}", "sk-or-v1-", hex(64)),
    key("openai", "OpenAI API key", .critical, "sk-", #"(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20})"#, "sk-proj-", fake(90)),
    key("groq", "Groq API key", .high, "gsk_", "[A-Za-z0-9]{52}", "gsk_", fake(52)),
    key("xai", "xAI API key", .high, "xai-", "[A-Za-z0-9]{80}", "xai-", fake(80)),
    key("perplexity", "Perplexity API key", .high, "pplx-", "[A-Za-z0-9]{48}", "pplx-", fake(48)),
    key("hugging-face", "Hugging Face token", .high, "hf_", "[A-Za-z0-9]{34}", "hf_", fake(34)),
    key("replicate", "Replicate token", .high, "r8_", "[A-Za-z0-9]{37}", "r8_", fake(37)),
    key("github", "GitHub token", .high, "gho_ ghp_ ghs_ ghu_ ghr_", "[A-Za-z0-9]{36,}", "ghp_", fake(36)),
    key("github-fine-grained", "GitHub fine-grained token", .high, "github_pat_", #"\w{82}"#, "github_pat_", fake(82)),
    key("gitlab", "GitLab token", .high, "glpat-", #"[\w-]{20,}"#, "glpat-", fake(20)),
    key("npm", "npm token", .high, "npm_", "[A-Za-z0-9]{36}", "npm_", fake(36)),
    key("atlassian", "Atlassian API token", .high, "ATATT3", #"[\w=-]{100,}"#, "ATATT3", fake(186)),
    key("slack", "Slack token", .high, "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs-", #"\d+-[A-Za-z0-9-]{20,}"#, "xoxb-", "1000-" + fake(30)),
    key("slack-app", "Slack app-level token", .high, "xapp-", #"\d-[A-Z0-9]{8,}-\d+-[A-Za-z0-9]{32,}"#, "xapp-", "1-A\(upper(10))-1000-" + hex(64)),
    key("slack-webhook", "Slack webhook", .medium, "hooks.slack.com/services/", #"T\w+/B\w+/\w{20,}"#, "hooks.slack.com/services/", "T01/B01/" + fake(24)),
    key("discord-webhook", "Discord webhook", .medium, "discord.com/api/webhooks/ discordapp.com/api/webhooks/", #"\d+/[\w-]{60,}"#, "discord.com/api/webhooks/", "1000/" + fake(68)),
    Rule(
      "key.telegram-bot", "Telegram bot token", .high, is: .serviceKey, .serverKey,
      .pattern(ValuePattern(trigger: ":AA", #"(?<!\d)\d{8,10}:AA[\w-]{33}(?![\w-])"#)),
      matches: ["bot100000000:AA" + fake(33)], ignores: ["100000000:AA" + fake(9)]),
    key("twilio", "Twilio API key", .medium, "0123456789abcdef".map { "SK\($0) " }.joined(), "[0-9a-f]{31}", "SK", hex(32)),
    key("sendgrid", "SendGrid API key", .high, "SG.", #"[\w-]{22}\.[\w-]{43}"#, "SG.", fake(22) + "." + fake(43)),
    key("brevo", "Brevo API key", .high, "xkeysib-", "[a-f0-9]{64}-[A-Za-z0-9]{16}", "xkeysib-", hex(64) + "-" + fake(16)),
    Rule(
      "key.mailchimp", "Mailchimp API key", .high, is: .serviceKey, .serverKey,
      .pattern(ValuePattern(trigger: "-us", #"(?<![\w-])[a-f0-9]{32}-us\d{1,2}(?![\w.-])"#)),
      matches: [hex(32) + "-us12"], ignores: [hex(32) + "-us1.cdn.example.com"]),
    key("onesignal", "OneSignal API key", .high, "os_v2_app_ os_v2_org_", "[a-z0-9]{80,}", "os_v2_app_", hex(100)),
    key("pubnub-secret", "PubNub secret key", .high, "sec-c-", "[A-Za-z0-9]{48}", "sec-c-", fake(48)),
    key("mapbox-secret", "Mapbox secret token", .high, "sk.eyJ", #"[\w-]{40,}\.[\w-]{22}"#, "sk.eyJ", fake(60) + "." + fake(22)),
    key("mapbox-public", "Mapbox public token", .info, "pk.eyJ", #"[\w-]{40,}\.[\w-]{22}"#, "pk.eyJ", fake(60) + "." + fake(22)),
    key("supabase-secret", "Supabase secret key", .critical, "sb_secret_", #"[\w-]{30,}"#, "sb_secret_", fake(31)),
    key("supabase-access", "Supabase access token", .critical, "sbp_", "(?:oauth_|v0_)?[a-f0-9]{40}", "sbp_", hex(40)),
    key("supabase-publishable", "Supabase publishable key", .info, "sb_publishable_", #"[\w-]{30,}"#, "sb_publishable_", fake(31)),
    key("cloudinary", "Cloudinary API secret", .high, "cloudinary://", #"\d{15}:[\w-]{27}"#, "cloudinary://", fake(15, "10") + ":" + fake(27)),
    key("contentful", "Contentful management token", .high, "CFPAT-", #"[\w-]{43}"#, "CFPAT-", fake(43)),
    key("sentry-token", "Sentry auth token", .high, "sntrys_ sntryu_", "[A-Za-z0-9+/=_]{60,}", "sntryu_", hex(64)),
    key("new-relic", "New Relic user key", .high, "NRAK-", "[A-Z0-9]{27}", "NRAK-", upper(27)),
    key("posthog", "PostHog project key", .info, "phc_", "[A-Za-z0-9]{42,48}", "phc_", fake(43)),
    key("posthog-personal", "PostHog personal API key", .high, "phx_", "[A-Za-z0-9]{40,60}", "phx_", fake(47)),
    key("dropbox", "Dropbox access token", .medium, "sl.", #"[ABu][\w.-]{130,}"#, "sl.B", fake(136), advice: .token),
    key("notion", "Notion token", .high, "ntn_", "[0-9][A-Za-z0-9]{45}", "ntn_1", fake(45)),
  ]
}
