import ResidueModel

extension Rule {
  /// Rules for personal values that are recognised by their name or context, because their format alone is
  /// not distinctive.
  static let personalNames: [Rule] = [
    Rule(
      "financial.card-field", "Payment card number", .high, is: .card, .financial,
      .name(
        NameTest("cardnumber cardno cardnum creditcard ccnumber ccnum ccno pan kartennummer 卡号", value: .card)
      ),
      matches: ["cardNumber ← 4222222222222", #"{"card": {"number": 4111111111111111}}"#],
      ignores: ["cardNumber ← **** **** **** 1111"]),
    Rule(
      .cardAmongDetails, "Payment card number", .high, is: .card, .financial, .surroundings,
      matches: [
        #"{"number": "1234 5678 1234 5678", "expiry": "12/29"}"#, #"{"cardNo": 1234567812345678, "cvv": ""}"#,
        "paid with cardNumber: 1234-5678-1234-5678, cvv: ***",
      ],
      ignores: [
        #"{"cardNumber": "1234567812345678"}"#,
        #"{"loyaltyCardNumber": "1234567812345678", "expiry": "12/29"}"#,
        #"{"number": "1234567812345678", "expires": "2029-12-31"}"#,
      ]
    ),
    Rule(
      "financial.security-code", "Card security code", .high, is: .securityCode, .financial,
      .name(NameTest("cvv cvc cardsecuritycode", value: .digits(3...4))),
      matches: ["cvv2 ← 123"], ignores: ["cvvLength ← 3", "cvc ← ***"]),
    Rule(
      "financial.account", "Bank account number", .medium, is: .bankAccount, .bankAccount,
      .name(
        NameTest(
          "accountnumber accountno accountnum acctnumber acctnum acctno bankaccount kontonummer numerodecuenta clabe",
          value: .digits(7...20))),
      matches: ["account_number ← 000123456789"], ignores: ["accountNumber ← 2", "accountNumber ← ****6789"]),
    Rule(
      .identityNumber, "Identity number", .medium, is: .identityNumber, .identity,
      .name(
        NameTest(
          """
          ssn socialsecurity socialsecuritynumber socialinsurancenumber nationalid nationalidnumber
          nationalinsurancenumber nino taxid taxnumber passportnumber passportno driverslicense driverlicense
          driverslicensenumber cpf dni curp aadhaar aadhar personnummer pesel bsn codicefiscale steuerid nric снилс
          idcardnumber identitycardnumber identitynumber nhsnumber medicarenumber drivinglicence
          drivinglicencenumber nie nif pasaporte passeport numerosecu passaporte cnh reisepassnummer ausweisnummer
          身份证 マイナンバー 주민등록번호
          passport passports passaporto paspoort reisepass personalausweis führerschein driverslicence driverlicence
          drivinglicense driverslicenses drivinglicences permisdeconduire idcard idcards identitycard nationalidentity
          identitydocument identitydocuments iddocument governmentid residencepermit
          """, value: .document)),
      matches: [
        "ssn ← 219099999", "user_ssn ← 219099999", "userPassportNumber ← X0000123",
        "passportNumber ← X0000123", #"{"passport": {"number": "C7FGH2K4L"}}"#,
        #"{"type": "passport", "number": "X0000123"}"#,
        #"{"documentType": "DRIVERS_LICENSE", "documentNumber": "D0000123"}"#,
        #"{"kind": "id_card", "value": "L01X00T47"}"#,
      ],
      ignores: [
        "ssn ← ***-**-9999", "ssn ← required", "passport ← 2029-01-31",
        #"{"type": "invoice", "number": "20260123"}"#,
        "idCard ← 5fa4e1b70123456789abcdef",
      ]),
    // `"religion": "Catholic"` could be a search filter or a topic rather than the user's own, so a person
    // has to decide.
    Rule(
      "personal.sensitive", "Religion or sexual orientation", .medium, is: .sensitiveTrait,
      traits: .needsReview, .sensitiveTrait,
      .name(
        NameTest(
          "religion faith religiousbelief sexualorientation sexuality orientation",
          value: .term(
            among: Lexicon.set(
              """
              agnostic atheist buddhist buddhism catholic christian christianity hindu hinduism islam jewish judaism
              mormon muslim orthodox protestant sikh
              asexual bisexual gay heterosexual homosexual lesbian pansexual queer straight
              """)))),
      matches: ["religion ← Roman Catholic", "sexualOrientation ← bisexual", "user_orientation ← GAY"],
      ignores: ["religion ← Religion", "orientation ← portrait", "showReligion ← true"]),
    Rule(
      "contact.phone-field", "Phone number", .low, is: .phone, .contact,
      .name(
        NameTest(
          "phone phonenumber mobilenumber mobileno msisdn telefon telefono telefone", value: .digits(7...15))),
      matches: ["phoneNumber ← 202-555-0123"], ignores: ["phone ← iPhone10,4"]),
  ]
}
