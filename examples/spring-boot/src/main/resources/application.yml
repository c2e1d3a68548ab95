baton:
  schedulers:
    web:
      max-in-flight: 100
      weight: 4
    reports:
      preset: background

server.address: 127.0.0.1
logging.pattern.console: "%level [%thread] [%X{customer}] %message%n"
management.endpoints.web.exposure.include: prometheus
spring.main.banner-mode: "off"
