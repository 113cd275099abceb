extension Language {
  static let english: Language = .init(
    pronouns: "i me my we our you your u ok lol thanks",
    terms: [
      .body: """
      =text =body =message =msg =content =snippet =preview =payload transcript =note =memo =plain
      messagetext messagebody messagecontent messagestring msgtext msgbody msgcontent textbody bodytext
      textcontent contenttext plaintext htmlbody bodyplain bodypreview lastmessage latestmessage smsbody
      mailbody chattext chatmessage textmessage textdata notetext notebody notecontent entrytext
      originaltext rawtext fulltext
      """,
      .personal: """
      subject =title =summary =topic tasktitle taskname notetitle eventtitle eventname pagetitle =address
      =line =street =thoroughfare streetaddress addressline addressstreet streetname formattedaddress
      homeaddress workaddress billingaddress shippingaddress postaladdress mailingaddress deliveryaddress
      fulladdress useraddress =icd diagnosis diagnoses medication medicationname prescription allergy
      allergies symptom bloodtype bloodgroup icdcode medicalcondition medicalhistory healthcondition
      vaccination immunization labresult pregnancystatus hivstatus bmi =hbac *heartrate =bpm averagehr avghr
      restinghr hraverage hrv rmssd *bloodpressure *systolic *diastolic glucose glucoselevel glucosevalue
      =sgv bloodsugar bloodoxygen oxygensaturation spo spoaverage vomax vomaxvalue bodyweight weightkg
      bodymass bodyfat fatratio musclemass bodytemperature respiratoryrate respirationrate breathingrate
      insulindose insulindelivery *bolus cyclelength periodstartdate lastperiod lastperioddate ovulationdate
      menstrualflow stepcount totalsteps dailysteps sleepduration sleepscore sleeptimeseconds totalsleep
      deepsleep remsleep minutesasleep timeinbed sleepanalysis activeenergyburned =pulse =missed ismissed
      =answered calltype calldirection callduration callstate callresult callstatus =total =sum amount
      amountbilling amountlocal totalvalue marketvalue totalprice grandtotal totalcost =cost =debit =credit
      =inflow =outflow =withdrawal =deposit balance networth availablefunds =query =term =keyword =q
      searchterm searchquery searchtext searchstring =search querytext searchkeyword
      """,
      .latitude: "lat *latitude =mlat =late",
      .longitude: "lon lng long *longitude =mlon =lnge",
      .position: """
      =ll =loc =geo =gps =pos =route =track =waypoint location position coordinate coord latlng latlon
      latlong geopoint
      """,
      .personName: """
      firstname lastname givenname familyname surname forename realname legalname holdername cardholder
      customername patientname passengername contactname middlename maidenname ownername
      """,
      .fullName: "fullname",
      .anyName: "=name =first =nickname displayname =fn",
      .birthDate: "=dob birthdate dateofbirth birthday userdob =bday =birth =born =bornon",
      .postcode: "=zip postcode postalcode zipcode",
      .measurement: """
      =weight =dose =dosage =flow =condition =value =quantity =qty =amount =steps =hr =mood =calories
      """,
      .duration: "=seconds duration",
      .currency: "*currency",
      .counterparty: "iban *merchant *payee *counterparty *beneficiary *creditor *debtor *remittance",
      .userID: """
      =uid =dsid =username userid useridentifier useruuid customerid customernumber accountid memberid
      subscriberid patientid
      """,
      .deviceID: """
      =imei =meid =imsi =iccid idfv identifierforvendor vendoridentifier deviceid deviceidentifier
      deviceuuid udid uniquedeviceid deviceserialnumber
      """,
      .phone: """
      =mobile =number msisdn =tel phone phonenumber mobilenumber phonevalue telephone =cell remotenumber
      callernumber
      """,
      .email: "=mail email emailaddress emailaddresses emailvalue",
      .time: """
      =ts at =sent =created =received =when =day =posted date time timestamp =tst datetime datecreated
      datesent serverts createdon senton
      """,
      .start: "=start =begin startdate starttime startsat startat dtstart begindate startdatetime",
      .sender: """
      =from =role =peer handleid *sender *fromid fromjid fromuser fromuserid fromname fromnumber fromaddress
      fromemail fromme sentbyme ismine peerid remotejid contactphonenumber outgoing incoming *partner
      """,
      .recipient: """
      =to =dest =cc tojid touser touserid tonumber toaddress torecipient *recipient *receiver
      """,
      .author: "=user =direction *owner *author userid username contactid =creator =screenname",
      .conversation: """
      *conversation convid convoid threadid threadkey threadpk =chat chatid chatsession chatname chatrowid
      chatroom roomid dialogid channelid channelurl
      """,
      .attendee: """
      *attendee *organizer *recurrence rrule allday icaluid calendarid *invitee =reminders =alarm
      """,
      .visit: """
      visitcount *lastvisit *lastvisited visittime visitdate visitedat typedcount searchedat viewedat
      watchedat playedat pagetransition referrer originurl taburl
      """,
      .noteState: """
      done completed checked trashed pinned *due *deadline *notebook =folder folderid archived =starred
      =priority completedat completiondate
      """,
      .motion: "speed =course =heading =bearing altitude =ele =alt =vel =batt batterylevel",
      .gpsAccuracy: "accuracy =acc =hacc =hdop =precision",
      .kind: """
      =type =kind =unit =level =typekey =typeidentifier datatype datatypename eventtype sampletype =metric
      streamname =measure =category
      """,
      .visibility: "=visibility =private isprivate isdirect =privacy",
      .messages: """
      *message *msg *chat *conversation *thread *inbox *outbox *mail *mailbox *email *sms *smses *mms *dm
      """,
    ])
}
