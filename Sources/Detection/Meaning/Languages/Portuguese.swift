extension Language {
  static let portuguese: Language = .init(
    pronouns: "eu meu minha voce você obrigado obrigada",
    terms: [
      .body: "=mensagem =conteudo =corpo",
      .personal: """
      =assunto =endereco =rua =logradouro =morada tiposanguineo *glicose *glicemia frequenciacardiaca
      pressaoarterial *batimento *quantia valortotal =pesquisa =busca
      """,
      .position: "*localizacao *posicao",
      .personName: "*sobrenome nomecompleto primeironome",
      .anyName: "=nome",
      .birthDate: "*nascimento *aniversario",
      .postcode: "=cep",
      .measurement: "=passos",
      .duration: "*duracao",
      .currency: "=moeda",
      .counterparty: "*estabelecimento *favorecido",
      .phone: "*telefone =telemovel",
      .time: "=data datahora dataenvio datacriacao =criado",
      .sender: "*remetente",
      .conversation: "*conversa",
      .messages: "*mensagem *mensagens *conversa",
    ])
}
