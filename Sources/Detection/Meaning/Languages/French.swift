extension Language {
  static let french: Language = .init(
    pronouns: "je j moi toi mon ma ton nous vous merci",
    terms: [
      .body: "=texte =contenu =corps",
      .personal: """
      =objet =sujet =titre =intitule =adresse =rue *medicament *allergie *symptome *ordonnance groupesanguin
      *glycemie frequencecardiaque tensionarterielle =pouls *montant *solde =recherche =requete
      """,
      .position: "*localisation *coordonnee",
      .personName: "*prenom nomdefamille nomfamille nomcomplet",
      .anyName: "=nom",
      .birthDate: "*naissance",
      .postcode: "codepostal",
      .measurement: "=poids =valeur",
      .duration: "*duree",
      .currency: "=devise",
      .counterparty: "*commercant *beneficiaire",
      .userID: "idutilisateur idclient",
      .phone: "=portable numerotelephone",
      .email: "*courriel",
      .time: "=heure *horodatage dateenvoi datecreation dateoperation",
      .start: "debut",
      .sender: "*expediteur *emetteur",
      .recipient: "*destinataire",
      .author: "=auteur =utilisateur",
      .conversation: "*discussion",
      .messages: "*messagerie *discussion",
    ])
}
