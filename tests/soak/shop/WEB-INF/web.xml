<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <!-- The library has no web fragments, so it need not be searched. -->
  <absolute-ordering/>
  <servlet>
    <servlet-name>order</servlet-name>
    <servlet-class>shop.OrderServlet</servlet-class>
  </servlet>
  <servlet>
    <servlet-name>bill</servlet-name>
    <jsp-file>/bill.jsp</jsp-file>
  </servlet>
  <servlet>
    <servlet-name>jsp</servlet-name>
    <servlet-class>org.apache.jasper.servlet.JspServlet</servlet-class>
    <init-param>
      <param-name>development</param-name>
      <param-value>false</param-value>
    </init-param>
  </servlet>
  <servlet-mapping>
    <servlet-name>order</servlet-name>
    <url-pattern>/order</url-pattern>
  </servlet-mapping>
</web-app>
