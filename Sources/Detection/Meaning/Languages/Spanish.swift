extension Language {
  static let spanish: Language = .init(
    pronouns: "yo te mi tu nos gracias",
    terms: [
      .body: "=texto =mensaje =contenido =cuerpo =nota",
      .personal: """
      =asunto =titulo =direccion =calle =domicilio *diagnostico *medicamento *alergia *sintoma
      gruposanguineo *glucosa frecuenciacardiaca ritmocardiaco presionarterial tensionarterial =pulso
      *importe *monto *saldo =busqueda =consulta =termino
      """,
      .latitude: "latitud",
      .longitude: "longitud",
      .position: "*ubicacion *posicion *coordenada",
      .personName: "*apellido nombrecompleto primernombre",
      .anyName: "=nombre",
      .birthDate: "*nacimiento *cumpleano",
      .postcode: "codigopostal =cp",
      .measurement: "=peso =dosis =valor =pasos",
      .duration: "*duracion",
      .currency: "=moneda =divisa",
      .counterparty: "*comercio *beneficiario",
      .userID: "idusuario usuarioid idcliente",
      .phone: "*telefono =movil =celular",
      .email: "*correo",
      .time: "*fecha =hora =creado",
      .start: "inicio",
      .sender: "*remitente *emisor =de",
      .recipient: "*destinatario *receptor =para",
      .author: "=autor =usuario",
      .conversation: "*conversacion",
      .attendee: "*asistente *invitado",
      .messages: "*mensaje *conversacion *conversaciones *bandeja",
    ])
}
