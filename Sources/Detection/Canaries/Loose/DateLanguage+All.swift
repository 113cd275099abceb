extension DateLanguage {
  /// The languages that iOS ships in, with the names that `DateFormatter` gives the Gregorian months.
  static let all: [DateLanguage] = [
    // Months as numbers. Chinese, Japanese, Korean and Vietnamese write them so, as does any language's short
    // date style.
    DateLanguage(
      "1/01 2/02 3/03 4/04 5/05 6/06 7/07 8/08 9/09 10 11 12",
      layouts: [
        "D M Y", "M D Y", "Y M D", "Y 年 M 月 D", "Y 년 M 월 D", "D thg M Y", "D tháng M Y", "D tháng M năm Y",
      ]),
    // Arabic
    DateLanguage(
      """
      يناير/كانون-الثاني فبراير/شباط مارس/آذار أبريل/نيسان مايو/ماي/أيار يونيو/حزيران يوليو/يوليوز/تموز
      أغسطس/غشت/آب سبتمبر/شتنبر/أيلول أكتوبر/تشرين-الأول نوفمبر/نونبر/تشرين-الثاني
      ديسمبر/دجنبر/كانون-الأول
      """),
    // Bulgarian
    DateLanguage(
      """
      януари/яну февруари/фев март април/апр май юни юли август/авг септември/сеп октомври/окт
      ноември/ное декември/дек
      """),
    // Catalan
    DateLanguage(
      """
      gener/gen febrer/febr març abril/abr maig juny juliol/jul agost/ag setembre/set octubre/oct
      novembre/nov desembre/des
      """,
      layouts: ["D M Y", "D de M de Y", "D de M del Y", "D de M Y", "D d M de Y", "D d M del Y", "D d M Y"]),
    // Croatian
    DateLanguage(
      """
      siječnja/sij/siječanj veljače/velj/veljača ožujka/ožu/ožujak travnja/tra/travanj
      svibnja/svi/svibanj lipnja/lip/lipanj srpnja/srp/srpanj kolovoza/kol/kolovoz rujna/ruj/rujan
      listopada/lis/listopad studenoga/stu/studeni prosinca/pro/prosinac
      """),
    // Czech
    DateLanguage(
      """
      ledna/led/leden února/úno/únor března/bře/březen dubna/dub/duben května/kvě/květen
      června/čvn/červen července/čvc/červenec srpna/srp/srpen září/zář října/říj/říjen
      listopadu/lis/listopad prosince/pro/prosinec
      """),
    // Danish
    DateLanguage(
      """
      januar/jan februar/feb marts/mar april/apr maj juni/jun juli/jul august/aug september/sep
      oktober/okt november/nov december/dec
      """),
    // Dutch
    DateLanguage(
      """
      januari/jan februari/feb maart/mrt april/apr mei juni/jun juli/jul augustus/aug september/sep
      oktober/okt november/nov december/dec
      """),
    // English
    DateLanguage(
      """
      january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept
      october/oct november/nov december/dec
      """,
      layouts: ["D M Y", "M D Y", "Y M D", "O M Y", "O of M Y", "M O Y"]),
    // Finnish
    DateLanguage(
      """
      tammikuuta/tammi/tammikuu helmikuuta/helmi/helmikuu maaliskuuta/maalis/maaliskuu
      huhtikuuta/huhti/huhtikuu toukokuuta/touko/toukokuu kesäkuuta/kesä/kesäkuu
      heinäkuuta/heinä/heinäkuu elokuuta/elo/elokuu syyskuuta/syys/syyskuu lokakuuta/loka/lokakuu
      marraskuuta/marras/marraskuu joulukuuta/joulu/joulukuu
      """),
    // French
    DateLanguage(
      """
      janvier/janv février/févr mars avril/avr mai juin juillet/juil/juill août septembre/sept
      octobre/oct novembre/nov décembre/déc
      """,
      layouts: ["D M Y", "Der M Y"]),
    // German
    DateLanguage(
      """
      januar/jan/jänner/jän februar/feb märz/mär/mrz april/apr mai juni/jun juli/jul august/aug
      september/sept/sep oktober/okt november/nov dezember/dez
      """),
    // Greek
    DateLanguage(
      """
      ιανουαρίου/ιαν/ιανουάριος φεβρουαρίου/φεβ/φεβρουάριος μαρτίου/μαρ/μάρτιος/μάρ απριλίου/απρ/απρίλιος
      μαΐου/μαΐ/μάιος/μάι ιουνίου/ιουν/ιούνιος/ιούν ιουλίου/ιουλ/ιούλιος/ιούλ αυγούστου/αυγ/αύγουστος/αύγ
      σεπτεμβρίου/σεπ/σεπτέμβριος οκτωβρίου/οκτ/οκτώβριος νοεμβρίου/νοε/νοέμβριος/νοέ
      δεκεμβρίου/δεκ/δεκέμβριος
      """),
    // Hebrew
    DateLanguage(
      """
      ינואר/ינו׳ פברואר/פבר׳ מרץ אפריל/אפר׳ מאי יוני יולי אוגוסט/אוג׳ ספטמבר/ספט׳ אוקטובר/אוק׳
      נובמבר/נוב׳ דצמבר/דצמ׳
      """,
      layouts: ["D M Y", "D בM Y"]),
    // Hindi
    DateLanguage(
      """
      जनवरी/जन॰ फ़रवरी/फ़र॰ मार्च अप्रैल मई जून जुलाई/जुल॰ अगस्त/अग॰ सितंबर/सित॰
      अक्तूबर/अक्तू॰/अक्टूबर/अक्टू॰ नवंबर/नव॰ दिसंबर/दिस॰
      """),
    // Hungarian
    DateLanguage(
      """
      január/jan február/febr március/márc április/ápr május/máj június/jún július/júl augusztus/aug
      szeptember/szept október/okt november/nov december/dec
      """,
      layouts: ["Y M D"]),
    // Indonesian
    DateLanguage(
      """
      januari/jan februari/feb maret/mar april/apr mei juni/jun juli/jul agustus/agu september/sep
      oktober/okt november/nov desember/des
      """),
    // Italian
    DateLanguage(
      """
      gennaio/gen febbraio/feb marzo/mar aprile/apr maggio/mag giugno/giu luglio/lug agosto/ago
      settembre/set/sett ottobre/ott novembre/nov dicembre/dic
      """),
    // Kazakh
    DateLanguage(
      """
      қаңтар/қаң ақпан/ақп наурыз/нау сәуір/сәу мамыр/мам маусым/мау шілде/шіл тамыз/там қыркүйек/қыр
      қазан/қаз қараша/қар желтоқсан/жел
      """,
      layouts: ["D M Y", "Y ж D M"]),
    // Lithuanian
    DateLanguage(
      """
      sausio/saus/sausis vasario/vas/vasaris kovo/kov/kovas balandžio/bal/balandis gegužės/geg/gegužė
      birželio/birž/birželis liepos/liep/liepa rugpjūčio/rugp/rugpjūtis rugsėjo/rugs/rugsėjis
      spalio/spal/spalis lapkričio/lapkr/lapkritis gruodžio/gruod/gruodis
      """,
      layouts: ["Y m M D", "Y M D"]),
    // Malay
    DateLanguage(
      """
      januari/jan februari/feb mac april/apr mei jun julai/jul ogos/ogo september/sep oktober/okt
      november/nov disember/dis
      """),
    // Norwegian
    DateLanguage(
      """
      januar/jan februar/feb mars/mar april/apr mai juni/jun juli/jul august/aug september/sep
      oktober/okt november/nov desember/des
      """),
    // Persian
    DateLanguage(
      """
      ژانویهٔ/ژانویه فوریهٔ/فوریه مارس آوریل مهٔ/مه ژوئن ژوئیهٔ/ژوئیه اوت سپتامبر اکتبر نوامبر دسامبر
      """),
    // Polish
    DateLanguage(
      """
      stycznia/sty/styczeń lutego/lut/luty marca/mar/marzec kwietnia/kwi/kwiecień maja/maj
      czerwca/cze/czerwiec lipca/lip/lipiec sierpnia/sie/sierpień września/wrz/wrzesień
      października/paź/październik listopada/lis/listopad grudnia/gru/grudzień
      """),
    // Portuguese
    DateLanguage(
      """
      janeiro/jan fevereiro/fev março/mar abril/abr maio/mai junho/jun julho/jul agosto/ago setembro/set
      outubro/out novembro/nov dezembro/dez
      """,
      layouts: ["D M Y", "D de M de Y"]),
    // Romanian
    DateLanguage(
      """
      ianuarie/ian februarie/feb martie/mar aprilie/apr mai iunie/iun iulie/iul august/aug
      septembrie/sept octombrie/oct noiembrie/nov decembrie/dec
      """),
    // Russian
    DateLanguage(
      """
      января/янв/январь февраля/февр/февраль марта/март апреля/апр/апрель мая/май июня/июнь июля/июль
      августа/авг/август сентября/сент/сентябрь октября/окт/октябрь ноября/нояб/ноябрь
      декабря/дек/декабрь
      """),
    // Slovak
    DateLanguage(
      """
      januára/jan/január februára/feb/február marca/mar/marec apríla/apr/apríl mája/máj júna/jún júla/júl
      augusta/aug/august septembra/sep/september októbra/okt/október novembra/nov/november
      decembra/dec/december
      """),
    // Slovenian
    DateLanguage(
      """
      januar/jan februar/feb marec/mar april/apr maj junij/jun julij/jul avgust/avg september/sep
      oktober/okt november/nov december/dec
      """),
    // Spanish
    DateLanguage(
      """
      enero/ene febrero/feb marzo/mar abril/abr mayo/may junio/jun julio/jul agosto/ago
      septiembre/sept/sep/setiembre/set octubre/oct noviembre/nov diciembre/dic
      """,
      layouts: ["D M Y", "D de M de Y", "D de M del Y", "D de M Y", "M D Y"]),
    // Swedish
    DateLanguage(
      """
      januari/jan februari/feb mars april/apr maj juni juli augusti/aug september/sep oktober/okt
      november/nov december/dec
      """),
    // Thai
    DateLanguage(
      """
      มกราคม/ม.ค กุมภาพันธ์/ก.พ มีนาคม/มี.ค เมษายน/เม.ย พฤษภาคม/พ.ค มิถุนายน/มิ.ย กรกฎาคม/ก.ค สิงหาคม/ส.ค
      กันยายน/ก.ย ตุลาคม/ต.ค พฤศจิกายน/พ.ย ธันวาคม/ธ.ค
      """,
      layouts: ["D M Y", "D M B", "D M พ.ศ. B", "D M ค.ศ. Y"]),
    // Turkish
    DateLanguage(
      """
      ocak/oca şubat/şub mart/mar nisan/nis mayıs/may haziran/haz temmuz/tem ağustos/ağu eylül/eyl
      ekim/eki kasım/kas aralık/ara
      """),
    // Ukrainian
    DateLanguage(
      """
      січня/січ/січень лютого/лют/лютий березня/бер/березень квітня/квіт/квітень травня/трав/травень
      червня/черв/червень липня/лип/липень серпня/серп/серпень вересня/вер/вересень жовтня/жовт/жовтень
      листопада/лист/листопад грудня/груд/грудень
      """),
  ]
}
