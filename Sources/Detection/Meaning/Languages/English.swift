extension Language {
  static let english: Language = .init(
    pronouns: "i me my we our you your u ok lol thanks",
    terms: [
      .body: """
      =text =body =message =msg =content =snippet =preview =payload transcript =note =memo =plain messagetext
      messagebody messagecontent messagestring msgtext msgbody msgcontent textbody bodytext textcontent
      contenttext plaintext htmlbody bodyplain bodypreview lastmessage latestmessage smsbody mailbody chattext
      chatmessage textmessage textdata notetext notebody notecontent entrytext originaltext rawtext fulltext
      """,
      .subjectLine: "subject",
      .title: "=title =summary =topic tasktitle taskname notetitle eventtitle eventname pagetitle",
      .latitude: "lat latitude =mlat =late",
      .longitude: "lon lng long longitude =mlon =lnge",
      .position: """
      =ll =loc =geo =gps =pos =route =track =waypoint location position coordinate coord latlng latlon latlong
      geopoint
      """,
      .personName: """
      firstname lastname givenname familyname surname forename realname legalname holdername cardholder
      customername patientname passengername contactname middlename maidenname ownername
      """,
      .fullName: "fullname",
      .anyName: "=name =first =nickname displayname =fn",
      .birthDate: "=dob birthdate dateofbirth birthday userdob =bday =birth =born =bornon",
      .street: """
      =address =line =street =thoroughfare streetaddress addressline addressstreet streetname formattedaddress
      homeaddress workaddress billingaddress shippingaddress postaladdress mailingaddress deliveryaddress
      fulladdress useraddress
      """,
      .postcode: "=zip postcode postalcode zipcode",
      .condition: """
      =icd diagnosis diagnoses medication medicationname prescription allergy allergies symptom bloodtype
      bloodgroup icdcode medicalcondition medicalhistory healthcondition vaccination immunization labresult
      pregnancystatus hivstatus
      """,
      .measurement: """
      bmi =hbac *heartrate =bpm averagehr avghr restinghr hraverage hrv rmssd *bloodpressure *systolic
      *diastolic glucose glucoselevel glucosevalue =sgv bloodsugar bloodoxygen oxygensaturation spo spoaverage
      vomax vomaxvalue bodyweight weightkg bodymass bodyfat fatratio musclemass bodytemperature
      respiratoryrate respirationrate breathingrate insulindose insulindelivery *bolus cyclelength
      periodstartdate lastperiod lastperioddate ovulationdate menstrualflow stepcount totalsteps dailysteps
      sleepduration sleepscore sleeptimeseconds totalsleep deepsleep remsleep minutesasleep timeinbed
      sleepanalysis activeenergyburned =pulse
      """,
      .reading: """
      =weight =dose =dosage =flow =condition =value =quantity =qty =amount =steps =hr =mood =calories
      """,
      .duration: "=seconds duration",
      .callDetail: """
      =missed ismissed =answered calltype calldirection callduration callstate callresult callstatus
      """,
      .amount: """
      =total =sum amount amountbilling amountlocal totalvalue marketvalue totalprice grandtotal totalcost
      =cost =debit =credit =inflow =outflow =withdrawal =deposit
      """,
      .balance: "balance networth availablefunds",
      .currency: "*currency",
      .counterparty: "iban *merchant *payee *counterparty *beneficiary *creditor *debtor *remittance",
      .query: """
      =query =term =keyword =q searchterm searchquery searchtext searchstring =search querytext searchkeyword
      """,
      .userID: """
      =uid =dsid =username userid useridentifier useruuid customerid customernumber accountid memberid
      subscriberid patientid
      """,
      .deviceID: """
      =imei =meid =imsi =iccid idfv identifierforvendor vendoridentifier deviceid deviceidentifier deviceuuid
      udid uniquedeviceid deviceserialnumber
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
      .end: "=end enddate endtime endsat endat dtend enddatetime",
      .edited: "*modified *modification *edited *updated",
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
      .readState: """
      =read isread unread =seen readat dateread readstatus delivered sendstatus sendingstatus deliverystatus
      messagetype msgtype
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
      .fix: "accuracy =acc =hacc =hdop =precision",
      .personalTrait: "gender =sex =age avatar =nationality profilepicture",
      .kind: """
      =type =kind =unit =level =typekey =typeidentifier datatype datatypename eventtype sampletype =metric
      streamname =measure =category
      """,
      .visibility: "=visibility =private isprivate isdirect =privacy",
      .publicity: """
      =like =score rating =star =view =share =slug =sku price =website =homepage =temp =temperature =humidity
      =pressure windspeed =magnitude likecount likescount favoritecount favouritescount retweetcount
      reblogscount repliescount upvote =ups commentcount commentscount numcomments viewcount reviewcount
      helpfulcount followerscount popularity permalink headline byline *published pubdate releasedate
      publisher subreddit hashtag postid articleid reviewid productid videoid openinghours openingtimes
      placeid osmid storeid branchid sideeffects routeid tripid stopid stationid agencyid nextstop closeststop
      headsign =license =licence =copyright =attribution =artist =album =genre isbn =population =boundingbox
      =icao =callsign =sunrise =thumbnail previewurl =explicit
      """,
      .diagnostics: """
      =level =severity =code =file =function =logger =tag loglevel errorcode statuscode stacktrace exception
      errordomain
      """,
      .download: "etag mimetype contentlength contenttype =expires httpstatus =width",
      .messages: """
      *message *msg *chat *conversation *thread *inbox *outbox *mail *mailbox *email *sms *smses *mms *dm
      """,
      .people: """
      *user *profile *contact *customer *patient *friend *member =me *person *people *passenger *buddy
      *buddies *addressbook *phonebook *participant *employee *vcard
      """,
      .person: "user profile customer patient =me =owner =self userinfo userdata accountholder",
      .health: """
      *health *medical *patient *medication *pill *vital *weight *menstrual *fertility *insulin *glucose
      *sleep *hr *symptom *basal *carb  *mmhg *mgdl *mmol *fitness
      """,
      .workout: """
      *workout movingtime elapsedtime averagespeed elevationgain *calories *cadence activitytype sporttype
      """,
      .calls: "*call *calllog *callhistory *callevent *callrecord *voip *voicemail *caller",
      .money: """
      *transaction *payment *transfer *purchase *order *expense *statement *ledger *txn *tx *portfolio
      *holding *budget *invoice *wallet *bank *spending *receipt *booking
      """,
      .whereabouts: """
      last *lastknown *lastlocation *latest *current *home *track *tracking *trackpoint *trkpt *trip *visit
      *history *gps *device *live *pickup *dropoff *parked *geolocation *tracker *checkin *timeline
      userlocation mylocation
      """,
      .notes: """
      *note *memo *task *todo *reminder *journal *diary  *checklist *transcript *notebook
      """,
      .history: "*history *histories *visit *visited *tab *browsing",
      .searches: "*search *searches *recent *queries",
      .calendar: "*calendar *appointment *meeting *agenda *vevent *reservation",
      .events: "*event",
      .own: "*my =me *mine *saved *favorite *favourite *bookmark vin odometer mileage fuellevel",
      .published: """
      *news *article *post *feed *rss *comment *review *tweet *story *stories *faq *help *blog *forum *banner
      *promo *promotion *offer *announcement *catalog *catalogue *product *drug *branch *branches *atm *shop
      =store stores *restaurant *venue *station *poi cities *airport offices *directory *staff doctors agents
      *support *business *businesses merchants *region *bounds *viewport *forecast *weather vehicles *recipe
      *ingredient *campaign *agency *agencies stops routes *arrival *departure *episode *podcast *album
      *artist *movie *playlist places features *commodities *quote *candle *ticker *issue *commit *repository
      *earthquake *flight
      """,
      .wording: """
      error *errormessage *log *breadcrumb *exception *crash *warning strings *translation labels
      *localization *locale *template *placeholder *validation *schema *example *onboarding *tutorial
      campaignid *cta *button *releasenotes *changelog *alert *tip
      """,
    ])
}
